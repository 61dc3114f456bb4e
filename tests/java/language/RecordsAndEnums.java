// options: -ea -da:support... -ea:support.Loader
package language;

import static support.Check.attempt;
import static support.Check.show;

import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import support.Check;
import support.Loader;

/** Records, sealed types, enums, patterns and assertions. */
public class RecordsAndEnums {
  sealed interface Shape permits Circle, Group, Unit {}

  record Circle(double radius) implements Shape {
    Circle {
      assert radius >= 0 : "negative radius";
    }
  }

  record Group<T extends Shape>(String name, long id, List<T> members) implements Shape {}

  enum Unit implements Shape {
    POINT,
    SQUARE {
      @Override double area() { return 1; }
    };

    double area() { return 0; }
  }

  static double area(Shape shape) {
    if (shape instanceof Circle circle) return 3 * circle.radius() * circle.radius();
    if (shape instanceof Group<?> group) return group.members().stream().mapToDouble(RecordsAndEnums::area).sum();
    return switch ((Unit) shape) {
      case POINT, SQUARE -> ((Unit) shape).area();
    };
  }

  public static void main(String[] args) throws Exception {
    Group<Shape> group = new Group<>("g", 1L << 40, List.of(new Circle(2), Unit.SQUARE));
    show("record", group, area(group), group.equals(new Group<>("g", 1L << 40, group.members())));
    show("equality", new Circle(0.0).equals(new Circle(-0.0)), new Circle(1.5).hashCode());
    for (RecordComponent component : Group.class.getRecordComponents()) {
      show("component", component, component.getGenericType(), component.getAccessor().invoke(group));
    }
    Field radius = Circle.class.getDeclaredField("radius");
    radius.setAccessible(true);
    attempt("a record's field is trusted", () -> radius.set(new Circle(1), 2.0));
    show("sealed", Shape.class.getPermittedSubclasses(), Circle.class.isSealed(), Circle.class.isRecord(),
        Unit.class.isRecord(), Unit.class.getRecordComponents());
    show("enum", Unit.values(), Unit.valueOf("SQUARE").getClass(), Unit.SQUARE.getDeclaringClass(),
        EnumSet.complementOf(EnumSet.of(Unit.POINT)), new EnumMap<>(Map.of(Unit.POINT, 1)));
    attempt("unknown constant", () -> Unit.valueOf("CUBE"));
    attempt("enabled assertion", () -> new Circle(-1));
    show("assertion rules", Check.class.desiredAssertionStatus(), Loader.class.desiredAssertionStatus(),
        String.class.desiredAssertionStatus());
  }
}
