package dev.manyplay.internal.spark;

import dev.manyplay.DeviceInfo;
import dev.manyplay.Devices;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.ExecutorBackend;
import org.apache.spark.resource.ResourceInformation;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** Finds the devices behind the addresses of Spark's resource {@code gpu}. */
final class AssignedGpus {
  private static final String RESOURCE = "gpu";

  private AssignedGpus() {}

  /** Returns the addresses that this executor holds; none if the application asked for none. */
  static List<String> addresses() {
    ResourceInformation gpus = ofExecutor().get(RESOURCE);
    if (gpus == null) {
      gpus = TaskContext.get().resourcesJMap().get(RESOURCE);
    }
    SparkEnv spark = SparkEnv.get();
    if (gpus == null
        && !spark.executorId().equals("driver")
        && spark.conf().getInt("spark.executor.resource.gpu.amount", 0) > 0) {
      throw new IllegalStateException(
          "Spark does not tell which GPUs it assigned; set spark.task.resource.gpu.amount");
    }
    return gpus == null ? List.of() : List.of(gpus.addresses());
  }

  /** Spark's API tells a task only its own share, unless a plug-in was set at the start. */
  @SuppressWarnings("unchecked") // That is the type of the backend's field.
  private static Map<String, ResourceInformation> ofExecutor() {
    Option<ExecutorBackend> backend = SparkEnv.get().executorBackend();
    for (Method method :
        backend.isEmpty() ? new Method[0] : backend.get().getClass().getMethods()) {
      if (method.getName().endsWith("$$_resources") && method.getParameterCount() == 0) {
        try {
          return CollectionConverters.asJava(
              (scala.collection.Map<String, ResourceInformation>) method.invoke(backend.get()));
        } catch (ReflectiveOperationException e) {
          throw new LinkageError("cannot call " + method, e);
        }
      }
    }
    return Map.of();
  }

  /** An address is a device's id, or its number among the GPUs that the executor sees. */
  static Devices devices(List<String> addresses, List<DeviceInfo> found) {
    List<String> gpus = found.stream().filter(DeviceInfo::gpu).map(DeviceInfo::id).toList();
    String[] ids = new String[addresses.size()];
    for (int i = 0; i < ids.length; i++) {
      String address = addresses.get(i);
      if (!address.matches("\\d{1,9}")) {
        ids[i] = address;
      } else if (Integer.parseInt(address) < gpus.size()) {
        ids[i] = gpus.get(Integer.parseInt(address));
      } else {
        throw new IllegalStateException(
            "Spark assigned GPU %s, but the GPUs that OpenCL shows are %s; see 'manyplay devices' on that machine"
                .formatted(address, gpus));
      }
    }
    return Devices.of(ids);
  }
}
