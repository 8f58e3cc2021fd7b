"""Views away from the app: computed ahead, gathered in a lecture, or written as a site."""
