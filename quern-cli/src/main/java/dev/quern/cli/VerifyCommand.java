package dev.quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.intel.igc.IgcProfile;
import dev.quern.ir.syntax.ModuleParser;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.text.IrReader;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

final class VerifyCommand extends ProgramCommand {
    private final Option profile =
            syntax.value(
                    "--profile",
                    "igc",
                    "Also report all that Intel's graphics compiler would refuse.");

    VerifyCommand() {
        super(
                "FILE...",
                "Checks LLVM IR or SPIR-V; for OpenCL C, the IR that '--target llvm' writes.");
    }

    @Override
    int run(Terminal terminal) throws IOException {
        if (profile.isSet() && !profile.text("").equals("igc")) {
            throw UsageException.unknown("profile", profile.text(""), List.of("igc"));
        }
        Input input = Input.read(syntax.files(), options());
        ModuleSyntax module =
                input.isIr() ? input.syntax() : ModuleParser.parse(exported(input, terminal));
        var faults = new ArrayList<>(IrReader.faults(module));
        if (profile.isSet()) faults.addAll(new IgcProfile().check(module));
        terminal.report(faults);
        return faults.isEmpty() ? Exit.SUCCESS : Exit.FAULT;
    }

    /** With locations, so that each fault names its line of OpenCL C. */
    private static Source exported(Input input, Terminal terminal) {
        BuildOptions options = input.options().with(Flag.DEBUG_INFO);
        Quern.Output output =
                Quern.compile(input.sources(), options, IncludeResolver.files(), Target.llvm());
        terminal.report(output.warnings());
        return Source.of("<llvm>", new String(output.bytes(), UTF_8));
    }
}
