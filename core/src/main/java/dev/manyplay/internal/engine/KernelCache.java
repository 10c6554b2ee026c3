package dev.manyplay.internal.engine;

import dev.manyplay.Game;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.state.FrozenGraph;
import dev.manyplay.internal.state.GraphCopier;
import dev.manyplay.internal.state.StateLayout;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compiles each kernel once for the process. Kernels hang on their game's class, so they go when it
 * is unloaded. Thread-safe.
 *
 * <p>A variant is any small value that is equal whenever the workspaces, apart from the game, are.
 */
public final class KernelCache {
  private static final int MOST_FOR_A_CLASS = 32;
  private static final Shelves<GameKernel> GAMES = new Shelves<>();
  private static final Shelves<GameKernel> ON_SNAPSHOTS = new Shelves<>();
  private static final Shelves<Compilation> OTHERS = new Shelves<>();

  private KernelCache() {}

  /**
   * Returns the kernel for a position's class, layout and shared contents as they are now. It is
   * compiled when its image is first asked for, or here if its codec depends on the outcome.
   *
   * @param workspaces makes the kernel's workspaces around a copy of the position
   */
  public static GameKernel forGame(
      Class<?> owner,
      String method,
      Object variant,
      Game position,
      Function<Game, Object[]> workspaces) {
    return unsettled(owner, method, variant, position, workspaces).settled();
  }

  /**
   * As {@link #forGame}, but compiles nothing; only a {@link GameKernel#settled} kernel may run.
   */
  public static GameKernel unsettled(
      Class<?> owner,
      String method,
      Object variant,
      Game position,
      Function<Game, Object[]> workspaces) {
    // Refuses a class that is no game, before anything tries to copy it.
    GameTraits.of(position);
    Supplier<Object[]> none = () -> new Object[0];
    GameKernel found;
    try {
      found = onLayout(owner, method, variant, position, workspaces);
    } catch (UnsupportedGameException refusal) {
      return ON_SNAPSHOTS.find(
          position.getClass(),
          kernel ->
              kernel.compilation.isOf(owner, method, variant)
                  && kernel.image().problems().equals(refusal.problems()),
          () ->
              GameKernel.onSnapshots(
                  new Compilation(owner, method, variant, none, new FrozenGraph(null)),
                  position,
                  workspaces,
                  refusal.problems()));
    }
    found.layout().checkApartFromStatics(position);
    return found;
  }

  private static GameKernel onLayout(
      Class<?> owner,
      String method,
      Object variant,
      Game position,
      Function<Game, Object[]> workspaces) {
    return GAMES.find(
        position.getClass(),
        kernel ->
            kernel.compilation.isOf(owner, method, variant)
                && kernel.suits(position)
                && kernel.compilation.isCurrent(),
        () -> {
          FrozenGraph frozen = new FrozenGraph(null);
          Set<Object> copied = StateLayout.of(position).objectsToDetach(position, frozen);
          Game prototype = GraphCopier.copy(position, copied);
          return new GameKernel(
              new Compilation(
                  owner,
                  method,
                  variant,
                  () -> workspaces.apply(GraphCopier.copyState(prototype)),
                  frozen),
              prototype,
              StateLayout.of(prototype),
              workspaces);
        });
  }

  /** Returns a kernel whose workspaces hold no game. */
  public static KernelImage plain(
      Class<?> owner, String method, Object variant, Supplier<Object[]> workspaces) {
    return OTHERS
        .find(
            owner,
            one -> one.isOf(owner, method, variant) && one.isCurrent(),
            () -> new Compilation(owner, method, variant, workspaces, new FrozenGraph(null)))
        .compiled()
        .image();
  }

  /** A short list for each class, the newest first. */
  private static final class Shelves<T> extends ClassValue<List<T>> {
    @Override
    protected List<T> computeValue(Class<?> type) {
      return new CopyOnWriteArrayList<>();
    }

    T find(Class<?> type, Predicate<T> suits, Supplier<T> make) {
      List<T> shelf = get(type);
      T found = first(shelf, suits);
      if (found != null) {
        return found;
      }
      synchronized (shelf) {
        found = first(shelf, suits);
        if (found == null) {
          found = make.get();
          shelf.add(0, found);
          if (shelf.size() > MOST_FOR_A_CLASS) {
            shelf.remove(MOST_FOR_A_CLASS);
          }
        }
        return found;
      }
    }

    private @Nullable T first(List<T> shelf, Predicate<T> suits) {
      for (T entry : shelf) {
        if (suits.test(entry)) {
          return entry;
        }
      }
      return null;
    }
  }
}
