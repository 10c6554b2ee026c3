package dev.manyplay.internal.state;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Packs any object graph, as its hash and the number of a snapshot: a copy that nobody changes.
 * Thread-safe.
 *
 * <p>A snapshot belongs to the place in the array that it was packed into. It goes when another is
 * packed there, or when that array is collected. Until then its words may be copied freely; {@link
 * #keep} makes a copy that lasts longer. They mean nothing to another process.
 */
public final class SnapshotCodec implements StateCodec {
  private static final int HASH = 0;
  private static final int NUMBER = 2;
  private static final int WORDS = 4;

  private static final ClassValue<SnapshotCodec> KNOWN =
      new ClassValue<>() {
        @Override
        protected SnapshotCodec computeValue(Class<?> type) {
          return new SnapshotCodec(type);
        }
      };

  /** An array, and the numbers of its snapshots by their places. */
  private static final class Owner extends WeakReference<int[]> {
    final Map<Integer, Long> numbers = new HashMap<>();

    Owner(int[] array, ReferenceQueue<int[]> queue) {
      super(array, queue);
    }
  }

  private final Class<?> type;
  private final Map<Long, Object> snapshots = new ConcurrentHashMap<>();
  private final Map<int[], Owner> owners = new WeakHashMap<>();

  /** A reference is queued only if something still holds it. */
  private final Set<Owner> uncollected = new HashSet<>();

  private final ReferenceQueue<int[]> collected = new ReferenceQueue<>();
  private long latest;

  private SnapshotCodec(Class<?> type) {
    this.type = type;
  }

  public static SnapshotCodec of(Object state) {
    return KNOWN.get(state.getClass());
  }

  @Override
  public int words() {
    return WORDS;
  }

  @Override
  public int contentWords() {
    return NUMBER;
  }

  @Override
  public boolean fits(Object state) {
    return state.getClass() == type;
  }

  @Override
  public void pack(Object state, int[] to, int at) {
    if (!fits(state)) {
      throw new IllegalArgumentException(
          "it is a " + state.getClass().getTypeName() + ", not a " + type.getTypeName());
    }
    Object snapshot = DeepCopier.copy(state);
    put(snapshot, DeepHash.of(snapshot), to, at);
  }

  @Override
  public void keep(int[] from, int fromAt, int[] to, int at) {
    put(snapshot(from, fromAt), Words.getLong(from, fromAt + HASH), to, at);
  }

  /** Returns a new copy of the position that some words name. */
  public Object unpack(int[] from, int at) {
    return DeepCopier.copySnapshot(snapshot(from, at));
  }

  /** Returns the field in which a position differs from a packed one, or null if none does. */
  public @Nullable String changedPath(int[] from, int at, Object state) {
    if (DeepHash.of(state) == Words.getLong(from, at + HASH)) {
      return null;
    }
    Object before = snapshot(from, at);
    for (Field field : ClassShape.of(state).fields) {
      if (DeepHash.of(Fields.get(field, before)) != DeepHash.of(Fields.get(field, state))) {
        return type.getSimpleName() + "." + field.getName();
      }
    }
    return type.getSimpleName();
  }

  /** Returns how many snapshots are held. */
  public synchronized int held() {
    dropCollected();
    return snapshots.size();
  }

  private Object snapshot(int[] from, int at) {
    Object snapshot = snapshots.get(Words.getLong(from, at + NUMBER));
    if (snapshot == null) {
      throw new IllegalStateException("a position was read after its snapshot had been dropped");
    }
    return snapshot;
  }

  private synchronized void put(Object snapshot, long hash, int[] to, int at) {
    dropCollected();
    Owner owner = owners.get(to);
    if (owner == null) {
      owner = new Owner(to, collected);
      owners.put(to, owner);
      uncollected.add(owner);
    }
    snapshots.put(++latest, snapshot);
    Long replaced = owner.numbers.put(at, latest);
    if (replaced != null) {
      snapshots.remove(replaced);
    }
    Words.putLong(to, at + HASH, hash);
    Words.putLong(to, at + NUMBER, latest);
  }

  private void dropCollected() {
    while (collected.poll() instanceof Owner owner) {
      uncollected.remove(owner);
      owner.numbers.values().forEach(snapshots::remove);
    }
  }
}
