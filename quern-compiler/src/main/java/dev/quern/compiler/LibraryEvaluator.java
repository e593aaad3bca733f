package dev.quern.compiler;

import dev.quern.builtin.Overload;
import dev.quern.builtin.library.Library;
import dev.quern.front.c.check.BuiltinEvaluator;
import dev.quern.ir.Constant;
import dev.quern.options.Features;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Runs the library's bodies for the front end. Few programs need that, so it loads them late. */
final class LibraryEvaluator implements BuiltinEvaluator {
    private final Features features;
    private @Nullable Library library;

    LibraryEvaluator(Features features) {
        this.features = features;
    }

    @Override
    public @Nullable Constant evaluate(Overload overload, List<Constant> arguments) {
        if (library == null) library = new Library(features);
        List<Constant> results = library.evaluate(overload, 0, arguments);
        return results.isEmpty() ? null : results.getFirst();
    }
}
