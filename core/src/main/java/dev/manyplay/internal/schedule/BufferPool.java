package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The buffers of one session: who holds each, and how much they come to. */
final class BufferPool {
  private static final int NO_SLOT = -1;

  /** Allocates on the device. */
  interface Allocator {
    int allocate(Kind kind, int length);
  }

  private record PooledBuffer(
      int handle, Kind kind, int length, int slot, @Nullable Object holder) {
    long bytes() {
      return (long) length * kind.bytes();
    }
  }

  private final List<PooledBuffer> buffers = new ArrayList<>();
  private final Allocator allocator;
  private final IntConsumer releaser;
  private final long cap;
  private final long largest;
  private long bytes;
  private long scratchBytes;

  BufferPool(Allocator allocator, IntConsumer releaser, long cap, long largest) {
    this.allocator = allocator;
    this.releaser = releaser;
    this.cap = cap;
    this.largest = largest;
  }

  int scratch(int slot, Kind kind, int length) {
    for (PooledBuffer buffer : buffers) {
      if (buffer.slot == slot && buffer.kind == kind) {
        if (buffer.length >= length) {
          return buffer.handle;
        }
        free(buffer.handle);
        break;
      }
    }
    // Headroom, so that a size that creeps upwards does not allocate each time.
    long roomy = Math.min(length + length / 4L, Integer.MAX_VALUE - 8);
    boolean fits = roomy * kind.bytes() <= Math.min(largest, cap - bytes);
    return add(kind, fits ? Math.max(length, (int) roomy) : length, slot, null);
  }

  /** Returns the bytes of all but the scratch buffers. */
  long heldBytes() {
    return bytes - scratchBytes;
  }

  int allocate(Kind kind, int length, Object holder) {
    return add(kind, length, NO_SLOT, holder);
  }

  void free(int handle) {
    if (!freeAll(buffer -> buffer.handle == handle)) {
      throw new IllegalArgumentException("unknown buffer " + handle);
    }
  }

  void freeHeldBy(@Nullable Object holder) {
    freeAll(buffer -> buffer.slot == NO_SLOT && Objects.equals(buffer.holder, holder));
  }

  void freeScratchAbove(long allowed) {
    if (scratchBytes > allowed) {
      freeAll(buffer -> buffer.slot != NO_SLOT);
    }
  }

  /** Forgets buffers that went with their session. */
  void forget() {
    buffers.clear();
    bytes = 0;
    scratchBytes = 0;
  }

  private int add(Kind kind, int length, int slot, @Nullable Object holder) {
    long size = (long) length * kind.bytes();
    if (size > cap - bytes) {
      throw new DeviceException(
          DeviceException.Reason.OUT_OF_MEMORY,
          "the work needs more than the memory cap of " + cap + " bytes");
    }
    PooledBuffer buffer =
        new PooledBuffer(allocator.allocate(kind, length), kind, length, slot, holder);
    buffers.add(buffer);
    bytes += size;
    scratchBytes += slot == NO_SLOT ? 0 : size;
    return buffer.handle;
  }

  private boolean freeAll(Predicate<PooledBuffer> chosen) {
    boolean any = false;
    for (int i = buffers.size() - 1; i >= 0; i--) {
      PooledBuffer buffer = buffers.get(i);
      if (chosen.test(buffer)) {
        buffers.remove(i);
        bytes -= buffer.bytes();
        scratchBytes -= buffer.slot == NO_SLOT ? 0 : buffer.bytes();
        releaser.accept(buffer.handle);
        any = true;
      }
    }
    return any;
  }
}
