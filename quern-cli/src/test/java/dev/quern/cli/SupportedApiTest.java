package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Another module can name every type in the signatures of the exported packages. */
class SupportedApiTest {
    private static final Pattern EXPORT_TO_ALL = Pattern.compile("exports ([\\w.]+);");

    private final Set<String> exported = new HashSet<>();
    private final Set<String> leaks = new TreeSet<>();

    @Test
    void noSignatureHasAnInternalType() throws IOException {
        for (String module : Product.MODULES) {
            Path info = Product.sources(module).resolve("module-info.java");
            if (!Files.exists(info)) continue;
            EXPORT_TO_ALL
                    .matcher(Files.readString(info))
                    .results()
                    .forEach(export -> exported.add(export.group(1)));
        }
        assertTrue(exported.containsAll(Set.of("dev.quern", "dev.quern.runtime")));
        for (JavaClass type : Product.CLASSES) {
            if (isSupported(type)) check(type);
        }
        assertEquals(Set.of(), leaks);
    }

    private void check(JavaClass type) {
        var header = new ArrayList<JavaType>(type.getInterfaces());
        type.getSuperclass().ifPresent(header::add);
        header.addAll(type.getTypeParameters());
        for (JavaType part : header) check(type.getName(), part.getAllInvolvedRawTypes());
        for (JavaMember member : type.getMembers()) {
            if (!isVisible(member)) continue;
            check(member.getFullName(), member.getAllInvolvedRawTypes());
            if (member instanceof JavaCodeUnit code)
                check(member.getFullName(), code.getExceptionTypes());
        }
    }

    private void check(String signature, Collection<JavaClass> types) {
        for (JavaClass type : types) {
            if (type.getName().startsWith("dev.quern.") && !isSupported(type))
                leaks.add(signature + " exposes " + type.getName());
        }
    }

    private boolean isSupported(JavaClass type) {
        return exported.contains(type.getPackageName())
                && isVisible(type)
                && type.getEnclosingClass().map(this::isSupported).orElse(true);
    }

    private static boolean isVisible(HasModifiers declaration) {
        Set<JavaModifier> modifiers = declaration.getModifiers();
        return modifiers.contains(JavaModifier.PUBLIC)
                || modifiers.contains(JavaModifier.PROTECTED);
    }
}
