"""Views away from the app: computed ahead, or written as a site."""
