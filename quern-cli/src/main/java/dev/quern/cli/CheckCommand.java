package dev.quern.cli;

import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.isa.Processor;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.options.Features;
import dev.quern.options.Flag;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Remarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

final class CheckCommand extends ProgramCommand {
    private final Option json = syntax.flag("--json", "Print one JSON object.");
    private final Option isa =
            syntax.value("--isa", "ISA", "For --remarks: avx512, avx2 (the default), sse4 or neon.")
                    .suggesting(Processor.NAMED.toArray(new String[0]));

    CheckCommand() {
        super(
                "FILE...",
                "Reports a program's errors and warnings, and nothing else. The FILE - is standard input.");
    }

    @Override
    int run(Terminal terminal) throws IOException {
        boolean wantsRemarks = options().has(Flag.REMARKS);
        if (isa.isSet() && !wantsRemarks) throw new UsageException(isa + " needs --remarks");

        var found = new ArrayList<Diagnostic>();
        try {
            Input input = Input.read(syntax.files(), options(), System.in);
            Compiler.Result result =
                    new Compiler(Features.ALL)
                            .compile(input.sources(), options(), IncludeResolver.files());
            found.addAll(result.warnings());
            if (wantsRemarks) found.addAll(vectorizerRemarks(result.module(), input));
        } catch (BuildException e) {
            found.addAll(e.diagnostics());
        }
        if (json.isSet()) terminal.printJson(Map.of("diagnostics", describe(found)));
        else terminal.report(found);
        for (Diagnostic diagnostic : found) {
            if (diagnostic.isError()) return Exit.FAULT;
        }
        return Exit.SUCCESS;
    }

    private List<Diagnostic> vectorizerRemarks(Module module, Input input) {
        Processor processor = TypicalLaunch.processor(isa);
        if (module.pointerBits() != Long.SIZE) return List.of();
        Remarks remarks = Remarks.of(options(), input.sources(), IncludeResolver.files());
        var launch = new TypicalLaunch(processor, options(), true, remarks);
        for (Function kernel : module.kernels()) {
            try {
                Function copy = Cloner.extractKernel(kernel);
                new PassDriver().run(launch.steps(copy, SimdCompiler.ANY_LANES), copy.module());
            } catch (TargetException e) {
                remarks.add(kernel.location(), "the cpu device cannot run this: " + e.problem());
            }
        }
        return remarks.diagnostics();
    }

    private static List<Map<String, Object>> describe(List<Diagnostic> diagnostics) {
        var all = new ArrayList<Map<String, Object>>();
        for (Diagnostic diagnostic : diagnostics) {
            var fields = new LinkedHashMap<String, Object>();
            fields.put("severity", diagnostic.severity().label());
            fields.put("name", diagnostic.name());
            fields.put("file", diagnostic.file());
            fields.put("line", diagnostic.line());
            fields.put("column", diagnostic.column());
            fields.put("message", diagnostic.message());
            fields.put("notes", describe(diagnostic.notes()));
            all.add(fields);
        }
        return all;
    }
}
