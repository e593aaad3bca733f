package dev.quern.front.c.lex;

import java.util.List;

/** The macros of a program, which are gone from its tokens but may still have been misspelt. */
public interface MacroNames {
    /** Names of macros, among them any that are close to this one. */
    List<String> near(String misspelt);
}
