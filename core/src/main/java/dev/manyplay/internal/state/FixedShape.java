package dev.manyplay.internal.state;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The classes, array lengths and aliases of a state's fixed objects. Immutable. */
final class FixedShape {
  private static final int FEW_NODES = 16;

  /** A further reference to a node. */
  record Alias(Edge edge, int node) {}

  private final Node[] nodes;
  private final Alias[] aliases;
  private final Edge[] toStatics;
  private final Edge[] toNull;
  private final Edge[] toImmutables;
  private final Set<Object> statics;

  FixedShape(LayoutBuilder from) {
    nodes = from.nodes.toArray(new Node[0]);
    aliases = from.aliases.toArray(new Alias[0]);
    toStatics = from.toStatics.toArray(new Edge[0]);
    toNull = from.toNull.toArray(new Edge[0]);
    toImmutables = from.toImmutables.toArray(new Edge[0]);
    statics = from.statics;
  }

  /** Finds the objects of an instance, and returns how its shape differs, or null. */
  @Nullable String collect(Object state, Object[] objects) {
    for (int i = 0; i < nodes.length; i++) {
      Node node = nodes[i];
      Object value = i == 0 ? state : node.edge().follow(objects);
      if (value == null || value.getClass() != node.type()) {
        String found = value == null ? "null" : "a " + value.getClass().getTypeName();
        return node.edge().path() + " is " + found + ", not a " + node.type().getTypeName();
      }
      if (node.length() >= 0 && LayoutBuilder.length(value) != node.length()) {
        return node.edge().path()
            + " has length "
            + LayoutBuilder.length(value)
            + ", not "
            + node.length();
      }
      if (i > 0 && node.mayBeStatic() && statics.contains(value)) {
        return node.edge().path() + " is the object of a static field, not one of its own";
      }
      objects[i] = value;
    }
    for (Alias alias : aliases) {
      if (alias.edge.follow(objects) != objects[alias.node]) {
        return alias.edge.path() + " is not the same object as " + nodes[alias.node].edge().path();
      }
    }
    for (Edge edge : toStatics) {
      if (!statics.contains(edge.follow(objects))) {
        return edge.path() + " is not the object of a static field";
      }
    }

    for (Edge edge : toNull) {
      if (edge.follow(objects) != null) {
        return edge.path() + " is not null";
      }
    }
    for (Edge edge : toImmutables) {
      Object value = edge.follow(objects);
      if (value == null || !JdkValues.isImmutable(value)) {
        return edge.path() + " is not an immutable value";
      }
    }
    return findAlias(objects);
  }

  Map<String, Object> staticsIn(Object[] objects) {
    Map<String, Object> found = new LinkedHashMap<>();
    for (Edge edge : toStatics) {
      found.put(edge.path(), Objects.requireNonNull(edge.follow(objects)));
    }
    return found;
  }

  private static String aliasing(Node node, Node twin) {
    return node.edge().path() + " is the same object as " + twin.edge().path();
  }

  private @Nullable String findAlias(Object[] objects) {
    if (objects.length <= FEW_NODES) {
      for (int i = 1; i < objects.length; i++) {
        for (int j = 0; j < i; j++) {
          if (objects[i] == objects[j]) {
            return aliasing(nodes[i], nodes[j]);
          }
        }
      }
      return null;
    }
    IdentityHashMap<Object, Node> seen = new IdentityHashMap<>(objects.length);
    for (int i = 0; i < objects.length; i++) {
      Node twin = seen.put(objects[i], nodes[i]);
      if (twin != null) {
        return aliasing(nodes[i], twin);
      }
    }
    return null;
  }
}
