package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.MethodBody;
import java.util.HashSet;
import java.util.Set;

/** What lowering has learnt that makes it start again, on a new heap. */
final class Assumptions {
  /** The records whose objects keep their identity, and so do not travel by value. */
  final Set<Class<?>> identified = new HashSet<>();

  /** The methods that recur anywhere. Their depth is counted everywhere, as the JVM does. */
  final Set<MethodBody> recursive = new HashSet<>();

  /** Whether something was learnt since the current heap was made. */
  boolean outdated;
}
