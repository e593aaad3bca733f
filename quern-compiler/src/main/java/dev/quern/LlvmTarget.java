package dev.quern;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.back.llvm.LlvmExport;
import dev.quern.builtin.library.Library;
import dev.quern.intel.igc.IgcProfile;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;

/** SPIR-style LLVM IR, as text. */
final class LlvmTarget implements Target {
    private final Library library;
    private final boolean forIgc;

    LlvmTarget(Features features, boolean forIgc) {
        library = new Library(features);
        this.forIgc = forIgc;
    }

    @Override
    public Features features() {
        return library.features();
    }

    @Override
    public byte[] emit(Module module, BuildOptions options) {
        return LlvmExport.write(module, options, library, forIgc ? new IgcProfile() : null)
                .getBytes(UTF_8);
    }
}
