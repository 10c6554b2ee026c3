/** Self-contained HTML pages with charts, which have no scripts and no links. */
package dev.manyplay.cli.page;
