"""Views as HTML, Markdown and CSV. Recorded text is made harmless here."""
