package dev.manyplay.cli.positions;

import dev.manyplay.Game;

/** A position and the moves that lead to it, as the user wrote them. */
public record Position(Game game, String moves) {}
