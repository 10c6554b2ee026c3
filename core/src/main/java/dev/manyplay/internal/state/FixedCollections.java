package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Objects;

/**
 * The collections of one path that are nodes of a state, and the field that they lie in or under.
 */
record FixedCollections(LayoutBuilder state, NodeGroup group, Field field, Type declared) {
  CollectionKind kind() {
    return Objects.requireNonNull(CollectionKind.of(state.objects.get(group.nodes().get(0))));
  }

  /** Without a bound that fits, the layout only serves to find the other problems. */
  int bound() {
    if (kind().hasKeys()) {
      return Math.max(1, keys().size());
    }
    int held =
        group.nodes().stream()
            .map(state.objects::get)
            .mapToInt(CollectionKind::extent)
            .reduce(1, Math::max);
    return Math.max(held, Bounds.of(field));
  }

  List<Object> keys() {
    Object[] constants =
        kind().hasKeys() ? GenericTypes.typeArgument(declared, 0).getEnumConstants() : null;
    return constants == null ? List.of() : List.of(constants);
  }

  Class<?> elementType() {
    return GenericTypes.typeArgument(declared, kind() == CollectionKind.ENUM_MAP ? 1 : 0);
  }
}
