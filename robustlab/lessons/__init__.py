"""One folder for each lesson: its topic, scenes, controls and exercises. Its words are in pages/."""
