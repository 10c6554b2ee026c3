package dev.manyplay.internal.search;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The leaves of one call that an evaluator has left to rollouts. Thread-safe. */
final class UnvaluedLeaves {
  private record Place(LeafBatch batch, int asked) {}

  private final Supplier<LeafEvaluator> rollouts;
  private final List<Place> places = new ArrayList<>();
  private @Nullable LeafBatch own;
  private LeafEvaluator.@Nullable Call call;
  private boolean scored;

  UnvaluedLeaves(Supplier<LeafEvaluator> rollouts) {
    this.rollouts = rollouts;
  }

  synchronized void add(LeafBatch batch, int asked) {
    places.add(new Place(batch, asked));
  }

  /** Starts their rollouts unless that has been done, and returns whether all have scores. */
  boolean await(long nanos) {
    LeafEvaluator.Call started = start();
    if (started != null && !started.await(nanos)) {
      return false;
    }
    handBack();
    return true;
  }

  synchronized void cancel() {
    if (call != null) {
      call.cancel();
    }
  }

  private synchronized LeafEvaluator.@Nullable Call start() {
    if (call == null && !places.isEmpty()) {
      LeafBatch batch = places.get(0).batch.emptyLike(places.size());
      places.forEach(place -> batch.askAbout(place.batch, place.asked));
      own = batch;
      call = rollouts.get().submit(List.of(batch));
    }
    return call;
  }

  /** Only once, since a search reuses its batch as soon as it has the scores. */
  private synchronized void handBack() {
    for (int i = 0; own != null && !scored && i < places.size(); i++) {
      LeafBatch batch = places.get(i).batch;
      int players = batch.shape.players;
      int to = batch.leafAsked(places.get(i).asked) * players;
      System.arraycopy(own.scores, i * players, batch.scores, to, players);
    }
    scored = true;
  }
}
