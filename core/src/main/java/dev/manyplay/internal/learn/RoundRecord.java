package dev.manyplay.internal.learn;

import dev.manyplay.Report;
import dev.manyplay.arena.Standing;

/**
 * What one round did. All but the reports are the same on every device.
 *
 * @param number counts from 1
 * @param positions searched in this round
 * @param gate the new network's standing against the champion
 * @param elo the sum of the gates' estimates along the line of champions, up to the new network
 * @param checksum of the new network
 */
public record RoundRecord(
    int number,
    long positions,
    long simulations,
    double policyLoss,
    double valueLoss,
    Standing gate,
    boolean promoted,
    double elo,
    long checksum,
    Report selfPlayReport,
    Report trainingReport,
    Report gateReport) {}
