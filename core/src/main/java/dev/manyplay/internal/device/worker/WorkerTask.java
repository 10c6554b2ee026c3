package dev.manyplay.internal.device.worker;

import java.io.Serializable;

/** Something to do in a worker process. A record of plain data makes the best one. */
public interface WorkerTask<T> extends Serializable {
  T run();
}
