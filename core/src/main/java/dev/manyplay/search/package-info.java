/**
 * Tree search. A <em>strategy</em> is an algorithm with its budget. A <em>leaf</em> is a position
 * that the search wants scored, by rollouts or by an <em>evaluator</em>.
 */
package dev.manyplay.search;
