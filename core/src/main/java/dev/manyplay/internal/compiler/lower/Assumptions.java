package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.MethodBody;
import dev.manyplay.internal.state.VariableLayout.Pool;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What lowering has learnt that makes it start again, on a new heap. */
final class Assumptions {
  /** The records whose objects keep their identity, and so do not travel by value. */
  final Set<Class<?>> identified = new HashSet<>();

  /** The methods that recur anywhere. Their depth is counted everywhere, as the JVM does. */
  final Set<MethodBody> recursive = new HashSet<>();

  /** The creations of arrays and collections that a state may keep, each with its pool. */
  final Map<Object, Pool> pooled = new HashMap<>();

  /** How many members each such pool needs while the rules run. */
  final Map<Pool, Integer> room = new HashMap<>();

  /** Whether something was learnt since the current heap was made. */
  boolean outdated;
}
