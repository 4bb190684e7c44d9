"""Maps: a scene’s picture or zones, where its cast stands, and the pages that cover and pin a picture."""
