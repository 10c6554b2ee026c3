/**
 * Shows balance studies as JSON, text and a page. A <i>sweep</i> is one study for each value of a
 * constructor's parameter, and a <i>variant</i> is one of them.
 */
package dev.manyplay.cli.balance;
