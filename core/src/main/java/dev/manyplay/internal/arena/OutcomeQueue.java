package dev.manyplay.internal.arena;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Takes finished games from any thread in any order, and gives them out in order. */
final class OutcomeQueue {
  static final int HOST = -1;

  /** Consecutive games, and the device that played them. */
  record Delivery(int device, int firstGame, List<Outcome> outcomes) {}

  private final Map<Integer, Delivery> deliveries = new HashMap<>();
  private final Set<Integer> discredited = new TreeSet<>();

  synchronized void put(Delivery delivery) {
    if (!delivery.outcomes.isEmpty()) {
      deliveries.put(delivery.firstGame, delivery);
      notifyAll();
    }
  }

  /** Notes that nothing a device has delivered can be trusted. */
  synchronized void discredit(int device) {
    discredited.add(device);
    notifyAll();
  }

  synchronized Set<Integer> discredited() {
    return Set.copyOf(discredited);
  }

  /** Returns the delivery that begins with this game, waiting a moment for it; or else null. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops, and has more to look at each time.
  synchronized @Nullable Delivery take(int game, long millis) {
    try {
      if (!deliveries.containsKey(game) && millis > 0) {
        wait(millis);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the match was interrupted");
    }
    return deliveries.remove(game);
  }
}
