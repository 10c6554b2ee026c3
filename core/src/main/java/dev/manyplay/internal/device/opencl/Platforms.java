package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.opencl.OpenClDevice.DeviceLimits;
import dev.manyplay.internal.device.opencl.OpenClDevice.FloatSupport;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;

/** The devices of the drivers in this process. Using this class loads them all. Thread-safe. */
public final class Platforms {
  public static final String NO_DRIVER =
      "no OpenCL driver is installed; install the graphics card's driver from its vendor, or PoCL"
          + " for the processor (see docs/drivers.md)";

  public static final String GONE = "the drivers have changed, and no longer show ";

  // From the extensions cl_khr_device_uuid, cl_khr_pci_bus_info and cl_*_device_attribute_query.
  private static final int UUID_KHR = 0x106A;
  private static final int PCI_BUS_INFO_KHR = 0x410F;
  private static final int PCI_BUS_NV = 0x4008;
  private static final int PCI_SLOT_NV = 0x4009;
  private static final int PCI_DOMAIN_NV = 0x400A;
  private static final int TOPOLOGY_AMD = 0x4037;

  // Mesa's rusticl rejects JOCL's CL_DEVICE_TYPE_ALL, which has all 64 bits set.
  private static final long DEVICE_TYPES =
      CL.CL_DEVICE_TYPE_CPU | CL.CL_DEVICE_TYPE_GPU | CL.CL_DEVICE_TYPE_ACCELERATOR;

  private static @Nullable Platforms instance;

  /** A device with the driver's handles for it. */
  record Located(OpenClDevice device, cl_platform_id platform, cl_device_id id) {}

  private final List<OpenClDevice> devices = new ArrayList<>();
  private final List<Located> located = new ArrayList<>();

  private Platforms() {}

  public static synchronized Platforms loaded() {
    if (instance == null) {
      instance = new Platforms();
      instance.load();
    }
    return instance;
  }

  /** Returns every device, and an entry with the reason for each platform that has none. */
  public List<OpenClDevice> devices() {
    return List.copyOf(devices);
  }

  Located locate(String identity) {
    for (Located candidate : located) {
      if (candidate.device().identity().equals(identity)) {
        return candidate;
      }
    }
    throw new DeviceException(DeviceException.Reason.LOST, GONE + identity);
  }

  private void load() {
    try {
      Jocl.unpack();
      for (cl_platform_id platform : platformIds()) {
        addPlatform(platform);
      }
    } catch (LinkageError e) {
      devices.add(OpenClDevice.absent("OpenCL", Jocl.whyNotLoaded(e)));
    }
  }

  private static cl_platform_id[] platformIds() {
    try {
      int[] count = new int[1];
      if (CL.clGetPlatformIDs(0, null, count) != CL.CL_SUCCESS || count[0] == 0) {
        return new cl_platform_id[0];
      }
      cl_platform_id[] ids = new cl_platform_id[count[0]];
      return CL.clGetPlatformIDs(ids.length, ids, null) == CL.CL_SUCCESS
          ? ids
          : new cl_platform_id[0];
    } catch (CLException e) {
      return new cl_platform_id[0];
    }
  }

  private void addPlatform(cl_platform_id platform) {
    InfoQuery info =
        (name, size, value, need) -> CL.clGetPlatformInfo(platform, name, size, value, need);
    String platformName = info.text(CL.CL_PLATFORM_NAME);
    int[] count = new int[1];
    cl_device_id[] ids = new cl_device_id[0];
    int status;
    try {
      status = CL.clGetDeviceIDs(platform, DEVICE_TYPES, 0, null, count);
      if (status == CL.CL_SUCCESS && count[0] > 0) {
        ids = new cl_device_id[count[0]];
        status = CL.clGetDeviceIDs(platform, DEVICE_TYPES, ids.length, ids, null);
      }
    } catch (CLException e) {
      status = e.getStatus();
    }
    if (status != CL.CL_SUCCESS || ids.length == 0) {
      String reason =
          status == CL.CL_SUCCESS || status == CL.CL_DEVICE_NOT_FOUND
              ? "the platform has no devices"
              : "listing the platform's devices failed with " + Jocl.name(status);
      devices.add(OpenClDevice.absent(platformName, reason));
      return;
    }
    for (int index = 0; index < ids.length; index++) {
      OpenClDevice device =
          describe(platformName, info.text(CL.CL_PLATFORM_VERSION), index, ids[index]);
      devices.add(device);
      located.add(new Located(device, platform, ids[index]));
    }
  }

  private static OpenClDevice describe(
      String platform, String version, int index, cl_device_id id) {
    InfoQuery info = (name, size, value, need) -> CL.clGetDeviceInfo(id, name, size, value, need);
    String extensions = info.text(CL.CL_DEVICE_EXTENSIONS);
    long type = info.number(CL.CL_DEVICE_TYPE);
    long floats = info.number(CL.CL_DEVICE_SINGLE_FP_CONFIG);
    return new OpenClDevice(
        platform,
        version,
        index,
        info.text(CL.CL_DEVICE_NAME),
        Vendor.of(info.number(CL.CL_DEVICE_VENDOR_ID), info.text(CL.CL_DEVICE_VENDOR)),
        info.text(CL.CL_DRIVER_VERSION),
        // A simulator claims to be of every type.
        (type & CL.CL_DEVICE_TYPE_GPU) != 0 && (type & CL.CL_DEVICE_TYPE_CPU) == 0,
        new DeviceLimits(
            (int) Math.max(1, info.number(CL.CL_DEVICE_MAX_COMPUTE_UNITS)),
            (int) Math.max(1, info.number(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE)),
            info.number(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
            info.number(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            info.number(CL.CL_DEVICE_LOCAL_MEM_SIZE)),
        new FloatSupport(
            extensions.contains("cl_khr_fp64"),
            (floats & CL.CL_FP_DENORM) != 0,
            (floats & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0),
        extensions.contains("cl_khr_device_uuid") ? uuid(info) : "",
        pciAddress(info, extensions),
        shortcoming(info, extensions));
  }

  private static String shortcoming(InfoQuery info, String extensions) {
    String version = info.text(CL.CL_DEVICE_VERSION);
    if (info.number(CL.CL_DEVICE_AVAILABLE) == 0) {
      return "the driver says that the device is not available";
    } else if (info.number(CL.CL_DEVICE_COMPILER_AVAILABLE) == 0) {
      return "the driver has no compiler";
    } else if (version.startsWith("OpenCL 1.0") || version.startsWith("OpenCL 1.1")) {
      return "OpenCL 1.2 is needed, and the device has " + version;
    } else if (DeviceFacts.cutsLoops(info.text(CL.CL_DEVICE_NAME))
        && System.getenv("MANYPLAY_ALLOW_LLVMPIPE") == null) {
      return "llvmpipe silently cuts loops short after 65,535 turns; use PoCL for the processor";
    } else if (info.text(CL.CL_DEVICE_PROFILE).equals("EMBEDDED_PROFILE")
        && !extensions.contains("cles_khr_int64")) {
      return "the device has no 64-bit integers";
    }
    boolean little = info.number(CL.CL_DEVICE_ENDIAN_LITTLE) != 0;
    return little == (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN)
        ? ""
        : "the device's byte order is not the host's";
  }

  private static String uuid(InfoQuery info) {
    String uuid = HexFormat.of().formatHex(info.bytes(UUID_KHR));
    return uuid.replace("0", "").isEmpty() ? "" : uuid;
  }

  private static String pciAddress(InfoQuery info, String extensions) {
    if (extensions.contains("cl_khr_pci_bus_info")) {
      IntBuffer words =
          ByteBuffer.wrap(info.bytes(PCI_BUS_INFO_KHR))
              .order(ByteOrder.nativeOrder())
              .asIntBuffer();
      if (words.remaining() == 4) {
        return address(words.get(0), words.get(1), words.get(2), words.get(3));
      }
    }
    if (extensions.contains("cl_nv_device_attribute_query")) {
      long slot = info.number(PCI_SLOT_NV);
      return address(info.number(PCI_DOMAIN_NV), info.number(PCI_BUS_NV), slot >> 3, slot & 7);
    }
    if (extensions.contains("cl_amd_device_attribute_query")) {
      byte[] topology = info.bytes(TOPOLOGY_AMD);
      if (topology.length == 24) {
        return address(0, topology[21] & 0xff, topology[22] & 0xff, topology[23] & 0xff);
      }
    }
    return "";
  }

  private static String address(long domain, long bus, long device, long function) {
    // Drivers that do not know the address report zeros.
    return (domain | bus | device | function) == 0
        ? ""
        : "%x:%x:%x:%x".formatted(domain, bus, device, function);
  }
}
