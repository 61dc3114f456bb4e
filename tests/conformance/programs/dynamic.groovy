// Closures, metaclasses, builders and classes that are compiled while the script runs.
import groovy.json.JsonOutput
import groovy.json.JsonSlurper
import groovy.transform.Canonical
import groovy.xml.MarkupBuilder

@Canonical
class Person {
  String name
  int age
}

def people = (1..20000).collect { new Person("n${it % 97}", it) }
println "grouped: ${people.groupBy { it.name }.collectEntries { name, all -> [name, all*.age.sum()] }.sort().take(3)}"

def fibonacci
fibonacci = { n -> n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2) }
println "recursion: ${fibonacci(27)}"

println "json: ${new JsonSlurper().parseText(JsonOutput.toJson(people.take(2000)))*.age.sum()}"

def xml = new StringWriter()
new MarkupBuilder(xml).people { people.take(500).each { one -> person(age: one.age, one.name) } }
println "xml: ${new XmlSlurper().parseText(xml.toString()).person.size()}"

String.metaClass.shout = { -> delegate.toUpperCase() }
println "metaclass: ${'quiet'.shout()}"

println "evaluated: ${(1..30).collect { new GroovyShell().evaluate("$it * 2") }.sum()}"
