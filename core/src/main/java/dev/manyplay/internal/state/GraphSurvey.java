package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.MethodNode;

/**
 * What all copies of one game's positions must know: which objects belong to the statics of its
 * rules, and which shared fields lead back to the state. It is made from the first position, and
 * again from any that holds a class not seen before. Thread-safe.
 */
public final class GraphSurvey {
  private static final ClassValue<AtomicReference<@Nullable GraphSurvey>> LATEST =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable GraphSurvey> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  private final RuleReach reach = new RuleReach();
  private final Set<Object> statics = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Field> leadingBack = new HashSet<>();
  private final Map<Class<?>, Boolean> computing = new ConcurrentHashMap<>();

  private GraphSurvey(Object root, @Nullable GraphSurvey earlier) {
    if (earlier != null) {
      earlier.reach.classes.forEach(reach::add);
      leadingBack.addAll(earlier.leadingBack);
    }
    GraphWalk state = GraphWalk.of(root);
    GraphWalk shared = GraphWalk.of(root).throughShared();
    GraphWalk ofStatics = new GraphWalk().without(root);
    do {
      for (Field field : reach.statics().keySet()) {
        ofStatics.from(valueOf(field), "").throughShared();
      }
      for (GraphWalk walk : List.of(shared, ofStatics)) {
        walk.found().forEach(found -> reach.add(found.object().getClass()));
      }
    } while (reach.advance());
    ofStatics.found().forEach(found -> statics.add(found.object()));
    Set<Object> written =
        state.common().isEmpty() ? Set.of() : AccessScan.of(root).written.keySet();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<Object> leading = Collections.newSetFromMap(new IdentityHashMap<>());
    for (GraphWalk.Common common : shared.common()) {
      if (Fields.isTransient(common.field())) {
        continue;
      }
      if (seen.add(common.value()) && reachesState(common.value(), state, written)) {
        leading.add(common.value());
      }
      if (leading.contains(common.value())) {
        leadingBack.add(common.field());
      }
    }
  }

  public static GraphSurvey of(Object root) {
    GraphSurvey survey = LATEST.get(root.getClass()).get();
    return survey == null ? widen(root) : survey;
  }

  static GraphSurvey widen(Object root) {
    AtomicReference<@Nullable GraphSurvey> latest = LATEST.get(root.getClass());
    synchronized (latest) {
      GraphSurvey survey = new GraphSurvey(root, latest.get());
      latest.set(survey);
      return survey;
    }
  }

  /** Returns the value of a static field, or null if its class cannot be initialised. */
  public static @Nullable Object valueOf(Field field) {
    try {
      return Fields.get(field, null);
    } catch (LinkageError leftToTheRules) {
      return null;
    }
  }

  public RuleReach reach() {
    return reach;
  }

  boolean isStatic(Object object) {
    return statics.contains(object);
  }

  boolean knows(Class<?> type) {
    return reach.classes.contains(type);
  }

  /**
   * Returns whether a shared field leads to the state or to what the rules write, and so is copied
   * with it.
   */
  public boolean leadsBack(Field field) {
    return !leadingBack.isEmpty() && leadingBack.contains(field);
  }

  /** Returns whether a record's constructor may do more than store its components. */
  boolean computesInConstructor(Class<?> record) {
    return computing.computeIfAbsent(
        record,
        type -> {
          // A call of super(), three instructions for each component, and a return.
          int plain = 3 + 3 * type.getRecordComponents().length;
          List<MethodNode> methods = RuleBytecode.methodsOf(type);
          return methods.isEmpty()
              || methods.stream()
                  .anyMatch(one -> one.name.equals("<init>") && one.instructions.size() != plain);
        });
  }

  private boolean reachesState(Object shared, GraphWalk state, Set<Object> written) {
    return GraphWalk.of(shared).throughShared().found().stream()
        .map(GraphWalk.Found::object)
        .anyMatch(
            one ->
                (state.contains(one) || written.contains(one))
                    && !isStatic(one)
                    && !ClassShape.of(one).constant);
  }
}
