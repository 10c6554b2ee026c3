package dev.manyplay.arena;

/**
 * One game of a match.
 *
 * @param opening the index of the position that it began in
 * @param challengerSeat where the challenger sat; the champion had every other seat
 * @param rivalSeat the seat whose score the challenger's was held against
 * @param result the challenger's: 0, 0.5 or 1
 * @param moves from that position, as {@link dev.manyplay.Notation#play} reads them
 */
public record GameRecord(
    int index, int opening, int challengerSeat, int rivalSeat, double result, String moves) {}
