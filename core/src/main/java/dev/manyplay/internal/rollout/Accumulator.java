package dev.manyplay.internal.rollout;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.collections.impl.map.mutable.primitive.IntObjectHashMap;

/**
 * A batch's totals as they come in. A position that one launch plays whole is overwritten, and the
 * parts of any other are kept apart by device, so one device's work can be taken back.
 */
final class Accumulator {
  final Totals totals;

  private final List<IntObjectHashMap<Totals>> partsByDevice = new ArrayList<>(0);

  Accumulator(Totals totals) {
    this.totals = totals;
  }

  void addPart(int device, int position, long[] tally) {
    while (partsByDevice.size() <= device) {
      partsByDevice.add(new IntObjectHashMap<>());
    }
    Totals part = partsByDevice.get(device).get(position);
    if (part == null) {
      part = new Totals(1, totals.players(), null);
      partsByDevice.get(device).put(position, part);
    }
    part.add(0, tally);
  }

  void revoke(int device) {
    if (device < partsByDevice.size()) {
      partsByDevice.get(device).clear();
    }
  }

  Totals finish() {
    // A revoked launch may have left whole totals where parts now stand.
    partsByDevice.forEach(parts -> parts.forEachKey(totals::clear));
    partsByDevice.forEach(parts -> parts.forEachKeyValue(totals::add));
    return totals;
  }
}
