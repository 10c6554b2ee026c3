package dev.manyplay.internal.compiler.bytecode;

import dev.manyplay.internal.compiler.bytecode.InitialiserTrace.Holder;
import dev.manyplay.internal.compiler.bytecode.InitialiserTrace.Listed;
import dev.manyplay.internal.compiler.bytecode.InitialiserTrace.Made;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.HeldLambdas;
import dev.manyplay.internal.state.JdkValues;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Finds where an existing lambda was made, since its class has no bytecode to read. Either only one
 * site fits its types, or an initialiser shows which site's lambda is in a final field.
 */
public final class LambdaOrigins {
  private final Map<Class<?>, LambdaSite> sites = new HashMap<>();
  private final Set<Class<?>> traced = new HashSet<>();

  /** Returns the site that {@link #find} has found for the class of a lambda, or null. */
  public @Nullable LambdaSite found(Class<?> lambda) {
    return sites.get(lambda);
  }

  /**
   * Looks in the statics of some classes and the fields of some objects. Returns null unless it is
   * certain.
   */
  public @Nullable LambdaSite find(Class<?> lambda, List<Class<?>> classes, List<Object> objects) {
    Class<?> host = HeldLambdas.host(lambda);
    if (host == null) {
      return null;
    }
    List<LambdaSite> fitting =
        ClassFile.of(host).lambdaSites().stream().filter(site -> fits(site, lambda)).toList();
    if (!fitting.isEmpty() && fitting.stream().allMatch(fitting.get(0)::actsAs)) {
      sites.put(lambda, fitting.get(0));
    }
    List<Class<?>> owners = new ArrayList<>();
    for (Class<?> type = host; type != null; type = type.getEnclosingClass()) {
      owners.add(type);
    }
    owners.addAll(classes);
    for (Class<?> owner : owners) {
      if (!sites.containsKey(lambda) && !Fields.isPlatform(owner) && traced.add(owner)) {
        matchStatics(owner);
      }
    }
    List<Holder> made =
        sites.containsKey(lambda) ? List.of() : InitialiserTrace.ofConstructors(host);
    for (Object object : objects) {
      if (!made.isEmpty() && host.isInstance(object)) {
        matchFields(made, object);
      }
    }
    return sites.get(lambda);
  }

  private static boolean fits(LambdaSite site, Class<?> lambda) {
    List<Type> captured =
        HeldLambdas.captures(lambda).stream().map(field -> Type.getType(field.getType())).toList();
    return site.owner().type() == HeldLambdas.host(lambda)
        && site.interfaces().get(0) == lambda.getInterfaces()[0]
        && site.captured().equals(captured);
  }

  private void matchStatics(Class<?> owner) {
    Holder statics = InitialiserTrace.ofStatics(owner);
    for (Field field : owner.getDeclaredFields()) {
      Object known = statics.fields.get(InitialiserTrace.key(owner, field.getName()));
      if (known != null && Modifier.isStatic(field.getModifiers())) {
        match(
            known,
            Fields.get(Fields.open(field), null),
            Collections.newSetFromMap(new IdentityHashMap<>()));
      }
    }
  }

  /** Any of the constructors may have made the object, so they must agree. */
  private void matchFields(List<Holder> made, Object object) {
    for (Field field : Fields.of(object.getClass())) {
      String key = InitialiserTrace.key(field.getDeclaringClass(), field.getName());
      if (made.get(0).fields.get(key) instanceof Made first
          && made.stream()
              .allMatch(
                  each ->
                      each.fields.get(key) instanceof Made other
                          && other.site().actsAs(first.site()))) {
        note(first.site(), Fields.get(field, object));
      }
    }
  }

  private void match(@Nullable Object known, @Nullable Object value, Set<Object> seen) {
    if (known == null || value == null || !seen.add(known)) {
      return;
    }
    if (known instanceof Holder holder) {
      for (Field field : Fields.of(value.getClass())) {
        match(
            holder.fields.get(InitialiserTrace.key(field.getDeclaringClass(), field.getName())),
            Fields.get(field, value),
            seen);
      }
      return;
    }
    List<?> contents = JdkValues.contents(value);
    boolean noted = known instanceof Made made && note(made.site(), value);
    for (int i = 0; i < contents.size(); i++) {
      if (known instanceof Listed list) {
        match(list.elements().get(i), contents.get(i), seen);
      } else if (noted) {
        match(((Made) known).captured().get(i), contents.get(i), seen);
      }
    }
  }

  private boolean note(LambdaSite site, @Nullable Object value) {
    if (value == null
        || HeldLambdas.host(value.getClass()) == null
        || !fits(site, value.getClass())) {
      return false;
    }
    sites.put(value.getClass(), site);
    return true;
  }
}
