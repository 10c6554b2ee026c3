package dev.manyplay.internal.tornado.sdk;

import dev.manyplay.internal.tornado.generate.KernelClass;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import uk.ac.manchester.tornado.api.AccessorParameters;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.common.Access;
import uk.ac.manchester.tornado.api.common.TaskPackage;
import uk.ac.manchester.tornado.api.common.TornadoFunctions;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;

/** Adds a kernel to a task graph. Each method returns the arrays that stand for its arguments. */
final class TaskBuilder {
  static final String ID = "lanes";

  private TaskBuilder() {}

  /** Adds the entry of a generated class, as {@code graph.task(ID, Type::entry, ...)} would. */
  static List<Object> addGenerated(TaskGraph graph, String className) {
    try {
      Method entry =
          Arrays.stream(Class.forName(className).getMethods())
              .filter(method -> method.getName().equals(KernelClass.ENTRY))
              .findFirst()
              .orElseThrow();
      List<Object> standIns = declare(graph, Arrays.stream(entry.getParameterTypes()));
      Class<?> function =
          Class.forName(TornadoFunctions.class.getName() + "$Task" + standIns.size());
      List<Class<?>> types = new ArrayList<>(List.of(String.class, function));
      types.addAll(Collections.nCopies(standIns.size(), Object.class));
      List<Object> arguments = new ArrayList<>(List.of(ID, reference(entry, function)));
      arguments.addAll(standIns);
      graph.addTask(
          TaskPackage.class
              .getConstructor(types.toArray(Class<?>[]::new))
              .newInstance(arguments.toArray()));
      return standIns;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot make a task of " + className, e);
    }
  }

  /** TornadoVM finds a task's method in the bytecode of a method reference. */
  private static Object reference(Method entry, Class<?> function) throws IllegalAccessException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    MethodHandle target = lookup.unreflect(entry);
    MethodType type = target.type();
    try {
      return LambdaMetafactory.metafactory(
              lookup, "apply", MethodType.methodType(function), type.erase(), target, type)
          .getTarget()
          .invoke();
    } catch (Throwable e) {
      throw new LinkageError("cannot refer to " + entry, e);
    }
  }

  static List<Object> addPrebuilt(TaskGraph graph, Path source, int arguments) {
    List<Object> standIns =
        declare(graph, Stream.<Class<?>>generate(() -> int[].class).limit(arguments));
    AccessorParameters accessors = new AccessorParameters(arguments);
    for (int i = 0; i < arguments; i++) {
      accessors.set(i, standIns.get(i), Access.READ_WRITE);
    }
    graph.prebuiltTask(ID, KernelClass.ENTRY, source.toString(), accessors);
    return standIns;
  }

  private static List<Object> declare(TaskGraph graph, Stream<Class<?>> arrayTypes) {
    List<Object> standIns =
        arrayTypes.map(type -> Array.newInstance(type.getComponentType(), 1)).toList();
    graph.transferToDevice(DataTransferMode.UNDER_DEMAND, standIns.toArray());
    return standIns;
  }
}
