package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.DiskCache;
import dev.manyplay.internal.device.NativeHandles;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.LibUtils;

/**
 * Loads JOCL and reads its statuses.
 *
 * <p>JOCL has one switch for the whole process that turns statuses into exceptions. It belongs to
 * the host, so this package never sets it and handles both forms.
 */
final class Jocl {
  private static final String LIBRARY = "JOCL_2_0_6";
  private static boolean unpacked;

  private Jocl() {}

  /**
   * Puts JOCL's native library where JOCL looks for it. JOCL would write it in place and trust any
   * file it finds, so two processes starting at once could load half of it.
   */
  static synchronized void unpack() {
    if (unpacked) {
      return;
    }
    unpacked = true;
    String name = libraryFile();
    Path file = Path.of(System.getProperty("java.io.tmpdir"), name);
    try (InputStream resource = LibUtils.class.getResourceAsStream("/lib/" + name)) {
      if (resource != null) {
        byte[] library = resource.readAllBytes();
        if (!Files.exists(file) || !Arrays.equals(library, Files.readAllBytes(file))) {
          DiskCache.writeAtomically(file, library);
        }
      }
    } catch (IOException e) {
      System.getLogger(Jocl.class.getName()).log(Level.DEBUG, "cannot unpack " + file, e);
      // It may be another user's file, which must not be loaded.
      System.setProperty("uniqueLibraryNames", "true");
    }
  }

  private static String libraryFile() {
    return LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName(LIBRARY));
  }

  static String whyNotLoaded(LinkageError error) {
    String message = String.valueOf(error.getMessage());
    if (message.contains("Implementation library could not be loaded")) {
      return Platforms.NO_DRIVER;
    } else if (LibUtils.class.getResource("/lib/" + libraryFile()) == null) {
      return "JOCL has no native library for %s on %s; put one named %s on java.library.path"
          .formatted(System.getProperty("os.name"), System.getProperty("os.arch"), libraryFile());
    }
    return "JOCL does not load from java.io.tmpdir, which must be writable and allow running code: "
        + message.lines().findFirst().orElse("");
  }

  static void check(int status, String call) {
    if (status != CL.CL_SUCCESS) {
      throw failure(status, call);
    }
  }

  /** Checks the call that made an object, and counts the object. */
  static <T> T created(T object, int[] status, String call) {
    check(status[0], call);
    NativeHandles.acquired();
    return object;
  }

  /** Makes the call that releases a counted object. A lost device may refuse, to no harm. */
  static void release(Runnable call) {
    try {
      call.run();
    } catch (CLException e) {
      System.getLogger(Jocl.class.getName()).log(Level.DEBUG, "cannot release an object", e);
    }
    NativeHandles.released();
  }

  static DeviceException failure(CLException thrown) {
    return failure(thrown.getStatus(), "an OpenCL call");
  }

  static DeviceException failure(int status, String call) {
    Reason reason =
        switch (status) {
          case CL.CL_MEM_OBJECT_ALLOCATION_FAILURE,
              CL.CL_OUT_OF_RESOURCES,
              CL.CL_OUT_OF_HOST_MEMORY,
              CL.CL_INVALID_BUFFER_SIZE ->
              Reason.OUT_OF_MEMORY;
          case CL.CL_BUILD_PROGRAM_FAILURE,
              CL.CL_COMPILER_NOT_AVAILABLE,
              CL.CL_INVALID_BINARY,
              CL.CL_INVALID_BUILD_OPTIONS,
              CL.CL_INVALID_KERNEL_NAME,
              CL.CL_INVALID_KERNEL_DEFINITION,
              CL.CL_INVALID_PROGRAM_EXECUTABLE ->
              Reason.BUILD_FAILED;
          default -> Reason.LOST;
        };
    return new DeviceException(reason, call + " failed with " + name(status));
  }

  static String name(int status) {
    String name = CL.stringFor_errorCode(status);
    return name.startsWith("CL_") ? name : "status " + status;
  }
}
