/**
 * An engine's cluster, on Spark.
 *
 * <p>The <i>driver</i> is the process that opened the engine. It sends <i>work</i> once, and then
 * starts Spark jobs with a <i>task</i> for each input. A task runs on the engine of its
 * <i>executor</i>, and returns an <i>answer</i>. The tasks of a <i>barrier stage</i> run at the
 * same time, and have <i>links</i> to their neighbours.
 */
@NullMarked
package dev.manyplay.internal.spark;

import org.jspecify.annotations.NullMarked;
