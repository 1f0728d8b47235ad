/* A header of the game's, with the name of one of Kerf's inner ones. */
#error "Kerf included the game's header in place of its own"
