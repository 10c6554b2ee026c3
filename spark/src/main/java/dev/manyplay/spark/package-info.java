/** Engines whose long work runs on an Apache Spark cluster, with the results of one machine. */
@NullMarked
package dev.manyplay.spark;

import org.jspecify.annotations.NullMarked;
