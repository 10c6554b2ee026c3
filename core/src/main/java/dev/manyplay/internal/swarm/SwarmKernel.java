package dev.manyplay.internal.swarm;

import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.kernel.PrefixSum;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.ExchangeKernels;
import dev.manyplay.internal.swarm.kernel.FieldKernels;
import dev.manyplay.internal.swarm.kernel.GridKernels;
import dev.manyplay.internal.swarm.kernel.NavigationKernel;
import dev.manyplay.internal.swarm.kernel.SteeringKernel;

/** The kernels that exchange agents, sort them, steer them and find their ways, in this order. */
enum SwarmKernel {
  UNPACK(ExchangeKernels.class, "unpack"),
  PACK(ExchangeKernels.class, "pack"),
  COUNT(GridKernels.class, "count"),
  TOTALS(PrefixSum.class, "totals"),
  OFFSETS(PrefixSum.class, "offsets"),
  PLACE(GridKernels.class, "place"),
  GATHER(GridKernels.class, "gather"),
  STEER(SteeringKernel.class, "steer"),
  STEER_AMONG_WALLS(SteeringKernel.class, "steer"),
  CLEAR(FieldKernels.class, "clear"),
  SPREAD(FieldKernels.class, "spread"),
  NAVIGATE(NavigationKernel.class, "navigate");

  private final Class<?> owner;
  private final String method;

  SwarmKernel(Class<?> owner, String method) {
    this.owner = owner;
    this.method = method;
  }

  KernelImage image() {
    return KernelCache.plain(owner, method, name(), this::workspaces);
  }

  /** Returns the kernel's handle on a device, which builds and tests it the first time. */
  int on(Device device) {
    return device.kernel(image(), () -> SwarmSelfTests.of(this));
  }

  private Object[] workspaces() {
    if (this == NAVIGATE) {
      return new Object[] {new NavigationKernel()};
    }
    return owner == SteeringKernel.class
        ? new Object[] {new SteeringKernel.Workspace(this == STEER_AMONG_WALLS)}
        : new Object[0];
  }
}
