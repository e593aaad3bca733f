package dev.quern.bindings;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.JavaFile;

import dev.quern.abi.KernelInfo;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Function;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.runtime.KernelSource;
import dev.quern.runtime.Layout;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Source;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.InvalidPathException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic.Kind;

/** Generates a class for each {@link KernelSource}. The Java compiler finds it as a service. */
public final class KernelProcessor extends AbstractProcessor {
    private final Set<ClassName> generated = new HashSet<>();

    /** For the service loader. */
    public KernelProcessor() {}

    @Override
    public Set<String> getSupportedAnnotationTypes() {
        // Unless a processor claims Layout, -Xlint warns of it in the generated records.
        return Set.of(
                KernelSource.class.getName(),
                KernelSource.class.getName() + ".List",
                Layout.class.getName());
    }

    @Override
    public Set<String> getSupportedOptions() {
        return Set.of(Resources.OPTION);
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    @SuppressWarnings("DoNotClaimAnnotations") // -Xlint warns of those that are not claimed.
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (Element element :
                round.getElementsAnnotatedWithAny(
                        Set.of(KernelSource.class, KernelSource.List.class))) {
            for (KernelSource request : element.getAnnotationsByType(KernelSource.class))
                process(request, element);
        }
        return true;
    }

    private void process(KernelSource request, Element element) {
        var resources = new Resources(processingEnv, element);
        String inPackage =
                processingEnv.getElementUtils().getPackageOf(element).getQualifiedName().toString();
        try {
            Source source = resources.require(inPackage, request.value());
            ClassName name = ClassName.get(inPackage, className(request, source));
            Compiler.Result result =
                    new Compiler(Features.ALL)
                            .compile(
                                    List.of(source),
                                    BuildOptions.parse(request.options()),
                                    resources.includes());
            report(result.warnings(), resources, element);
            List<KernelInfo> kernels =
                    result.module().kernels().stream().map(Function::kernelInfo).toList();
            if (kernels.isEmpty()) throw new BuildException("'" + source + "' has no kernel");
            var type = new KernelClass(name, source.name(), request.options(), kernels);
            write(name, JavaFile.builder(inPackage, type.build()).indent("    ").build(), element);
        } catch (BuildException e) {
            report(e.diagnostics(), resources, element);
        } catch (IOException | InvalidPathException e) {
            processingEnv.getMessager().printError(request.value() + ": " + e, element);
        }
    }

    private static String className(KernelSource request, Source source) {
        String given = request.name();
        if (given.isEmpty()) {
            String file = source.name().substring(source.name().lastIndexOf('/') + 1);
            String stem = Names.capitalized(file.replaceFirst("\\.[^.]*$", ""));
            return stem.endsWith("Kernels") ? stem : stem + "Kernels";
        }
        if (Names.isTypeName(given)) return given;
        throw new BuildException("'" + given + "' cannot be the simple name of a class");
    }

    private void write(ClassName name, JavaFile file, Element origin) throws IOException {
        String taken =
                "there is already a class %s; choose another with @KernelSource(name = ...)"
                        .formatted(name);
        if (!generated.add(name)) throw new BuildException(taken);
        try (Writer out =
                processingEnv
                        .getFiler()
                        .createSourceFile(name.canonicalName(), origin)
                        .openWriter()) {
            // ASCII means the same under any -encoding.
            for (char c : file.toString().toCharArray()) {
                if (c < 0x7F) out.write(c);
                else out.write("\\u" + HexFormat.of().toHexDigits(c));
            }
        } catch (FilerException e) {
            throw new BuildException(taken);
        }
    }

    private void report(List<Diagnostic> diagnostics, Resources resources, Element element) {
        for (Diagnostic diagnostic : diagnostics) {
            Kind kind =
                    switch (diagnostic.severity()) {
                        case ERROR -> Kind.ERROR;
                        case WARNING -> Kind.WARNING;
                        case REMARK, NOTE, HELP -> Kind.NOTE;
                    };
            // The compiler puts the severity in front itself.
            String text =
                    diagnostic
                            .render()
                            .replaceFirst("^" + diagnostic.severity().label() + ": ", "");
            processingEnv
                    .getMessager()
                    .printMessage(kind, resources.withFiles(text).stripTrailing(), element);
        }
    }
}
