/**
 * Plays batches of random playouts as a job of the scheduler.
 *
 * <p>A <i>snapshot</i> is a batch packed for devices, with a <i>record</i> for each position. A
 * <i>tally</i> is the counts of one lane, or of the <i>fan-in</i> lanes that a GPU adds up;
 * <i>totals</i> are those of a position. A <i>burst</i> is the moves that a lane plays between
 * looks at whether its rollout has ended.
 */
package dev.manyplay.internal.rollout;
