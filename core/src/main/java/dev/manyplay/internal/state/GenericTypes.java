package dev.manyplay.internal.state;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;

/** Reads the declared types of fields. */
final class GenericTypes {
  private GenericTypes() {}

  /**
   * Returns the declared type of the elements of an array or a collection, or of a map's values.
   */
  static Type elementOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return arguments.length == 0 ? Object.class : arguments[arguments.length - 1];
    } else if (type instanceof GenericArrayType array) {
      return array.getGenericComponentType();
    }
    return type instanceof Class<?> plain && plain.isArray()
        ? plain.getComponentType()
        : Object.class;
  }

  static Class<?> typeArgument(Type type, int index) {
    return type instanceof ParameterizedType generic
            && index < generic.getActualTypeArguments().length
        ? erased(generic.getActualTypeArguments()[index])
        : Object.class;
  }

  static Class<?> erased(Type type) {
    if (type instanceof GenericArrayType array) {
      return erased(array.getGenericComponentType()).arrayType();
    } else if (type instanceof ParameterizedType generic) {
      return erased(generic.getRawType());
    } else if (type instanceof WildcardType wildcard) {
      return erased(wildcard.getUpperBounds()[0]);
    } else if (type instanceof TypeVariable<?> variable) {
      return erased(variable.getBounds()[0]);
    }
    return type instanceof Class<?> plain ? plain : Object.class;
  }
}
