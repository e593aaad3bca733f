package dev.quern.cli;

import dev.quern.analysis.image.Problem;
import dev.quern.builtin.library.Library;
import dev.quern.cli.inspect.InspectionJson;
import dev.quern.cli.inspect.InspectionTable;
import dev.quern.cli.inspect.ModuleReport;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.compiler.Inspector;
import dev.quern.intel.resource.Binding.Mode;
import dev.quern.intel.resource.KernelResources;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.options.Features;
import dev.quern.spirv.reflect.Reflection;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

final class InspectCommand extends ProgramCommand {

    /** A SPIR-V module with this is a source, and has no reflection. */
    private static final int KERNEL_CAPABILITY = 6;

    private final Option only = syntax.value("--kernel", "NAME", "Show this kernel only.");
    private final Option bindless =
            syntax.flag("--bindless", "Keep images and samplers out of the tables.");
    private final Option json = syntax.flag("--json", "Print one JSON object.");

    InspectCommand() {
        super("FILE...", "Shows each kernel's arguments, bindings, samplers and use of memory.");
    }

    @Override
    int run(Terminal terminal) throws IOException {
        List<Path> files = syntax.files();
        if (files.size() == 1 && files.getFirst().toString().endsWith(".spv")) {
            Reflection reflection = ModuleReport.read(files.getFirst());
            if (!reflection.capabilities().contains(KERNEL_CAPABILITY))
                return inspectModule(reflection, terminal);
        }
        Module module = Input.read(files, options()).compile(terminal);
        var library = new Library(Features.ALL.withPointerBits(module.pointerBits()));
        var results = new ArrayList<KernelResources>();
        for (Function kernel : chosen(module)) results.add(Inspector.inspect(kernel, library));
        List<Problem> problems =
                results.stream().flatMap(r -> r.uses().problems().stream()).toList();
        for (Problem problem : problems) terminal.err().println(problem);
        if (!problems.isEmpty()) return Exit.FAULT;
        Mode mode = bindless.isSet() ? Mode.BINDLESS : Mode.TABLE;
        if (json.isSet()) {
            var kernels = results.stream().map(r -> new InspectionJson(r, mode).kernel()).toList();
            terminal.printJson(Map.of("kernels", kernels));
        } else {
            var tables = results.stream().map(r -> new InspectionTable(r, mode).text()).toList();
            terminal.out().print(tables.isEmpty() ? "no kernels\n" : String.join("\n", tables));
        }
        return Exit.SUCCESS;
    }

    private int inspectModule(Reflection reflection, Terminal terminal) {
        List<String> kernels = reflection.kernels();
        String name = only.text();
        if (name != null && !kernels.contains(name))
            throw UsageException.unknown("kernel", name, kernels);
        var report = new ModuleReport(reflection, name == null ? kernels : List.of(name));
        if (json.isSet()) terminal.printJson(report.json());
        else terminal.out().print(report.text());
        return Exit.SUCCESS;
    }

    private List<Function> chosen(Module module) {
        List<Function> kernels = module.kernels();
        String kernelName = only.text();
        if (kernelName == null) return kernels;
        List<String> names = kernels.stream().map(kernel -> kernel.kernelInfo().name()).toList();
        if (!names.contains(kernelName)) throw UsageException.unknown("kernel", kernelName, names);
        return List.of(kernels.get(names.indexOf(kernelName)));
    }
}
