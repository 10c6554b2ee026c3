package dev.manyplay.cli;

import dev.manyplay.Game;

/** A position and the moves that lead to it, as the user wrote them. */
record Position(Game game, String moves) {}
