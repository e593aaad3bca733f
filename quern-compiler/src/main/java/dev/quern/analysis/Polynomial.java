package dev.quern.analysis;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/** A sum of products of symbols, with integer coefficients. */
public final class Polynomial {
    public static final Polynomial ZERO = new Polynomial();

    /** Each product, with its factors in order, and its coefficient, which is never zero. */
    private final Map<List<Symbol>, Long> terms = new LinkedHashMap<>();

    private Polynomial() {}

    static Polynomial of(long constant) {
        var result = new Polynomial();
        result.add(List.of(), constant);
        return result;
    }

    static Polynomial of(Symbol symbol) {
        var result = new Polynomial();
        result.add(List.of(symbol), 1);
        return result;
    }

    private void add(List<Symbol> product, long coefficient) {
        long sum = terms.getOrDefault(product, 0L) + coefficient;
        if (sum == 0) terms.remove(product);
        else terms.put(product, sum);
    }

    Polynomial plus(Polynomial other) {
        var sum = new Polynomial();
        sum.terms.putAll(terms);
        other.terms.forEach(sum::add);
        return sum;
    }

    Polynomial minus(Polynomial other) {
        return plus(other.times(of(-1)));
    }

    Polynomial times(Polynomial other) {
        var result = new Polynomial();
        for (var left : terms.entrySet()) {
            for (var right : other.terms.entrySet()) {
                var product = new ArrayList<>(left.getKey());
                product.addAll(right.getKey());
                product.sort(Symbol::order);
                result.add(product, left.getValue() * right.getValue());
            }
        }
        return result;
    }

    /** The quotient, or null unless every coefficient is a multiple of the divisor. */
    public @Nullable Polynomial dividedBy(long divisor) {
        var quotient = new Polynomial();
        for (var term : terms.entrySet()) {
            if (divisor <= 0 || term.getValue() % divisor != 0) return null;
            quotient.add(term.getKey(), term.getValue() / divisor);
        }
        return quotient;
    }

    /** Each product of symbols, with its coefficient. */
    public Map<List<Symbol>, Long> terms() {
        return Collections.unmodifiableMap(terms);
    }

    public Set<Symbol> symbols() {
        var symbols = new LinkedHashSet<Symbol>();
        for (List<Symbol> product : terms.keySet()) symbols.addAll(product);
        return symbols;
    }

    /** Whether a symbol of this kind occurs. */
    public boolean has(Symbol.Kind kind) {
        for (Symbol symbol : symbols()) {
            if (symbol.kind() == kind) return true;
        }
        return false;
    }

    /** The terms that have a symbol as a factor, each divided by it. */
    public Polynomial coefficientOf(Symbol symbol) {
        var coefficient = new Polynomial();
        for (var term : terms.entrySet()) {
            var rest = new ArrayList<>(term.getKey());
            if (rest.remove(symbol)) coefficient.add(rest, term.getValue());
        }
        return coefficient;
    }

    /** The terms that lack a symbol. */
    Polynomial without(Symbol symbol) {
        return minus(coefficientOf(symbol).times(of(symbol)));
    }

    /** The value for given values of the symbols, or null if one of those is null. */
    public @Nullable Long evaluate(Function<Symbol, @Nullable Long> values) {
        long sum = 0;
        for (var term : terms.entrySet()) {
            long product = term.getValue();
            for (Symbol symbol : term.getKey()) {
                Long value = values.apply(symbol);
                if (value == null) return null;
                product *= value;
            }
            sum += product;
        }
        return sum;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Polynomial that && terms.equals(that.terms);
    }

    @Override
    public int hashCode() {
        return terms.hashCode();
    }

    @Override
    public String toString() {
        var texts = new ArrayList<String>();
        for (var term : terms.entrySet()) {
            var text = new StringJoiner("*").add(term.getValue().toString());
            for (Symbol symbol : term.getKey()) text.add(symbol.toString());
            texts.add(text.toString());
        }
        Collections.sort(texts);
        return texts.isEmpty() ? "0" : String.join(" + ", texts);
    }
}
