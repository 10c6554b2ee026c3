/**
 * Learning by self-play. {@link dev.manyplay.Engine#train} runs a {@link
 * dev.manyplay.learn.Training} in rounds. In each, the network plays itself and learns from its
 * searches, and a match decides whether it becomes the <em>champion</em>.
 */
package dev.manyplay.learn;
