package dev.manyplay.internal.learn;

import dev.manyplay.internal.network.Model;
import java.util.List;

/**
 * How a run ended.
 *
 * @param rounds all of them, of which the first {@code resumedRounds} came from the folder
 */
public record TrainingOutcome(Model champion, List<RoundRecord> rounds, int resumedRounds) {}
