# JRuby runs each fiber on a thread, and reaches the operating system through JNI.
require 'digest'
require 'json'
require 'timeout'

def fibonacci(n)
  n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2)
end
puts "recursion: #{fibonacci(30)}"

sums = Hash.new(0)
200_000.times { |i| sums["k#{i % 1000}"] += i }
puts "json: #{Digest::MD5.hexdigest(JSON.generate(sums))}"

counter = Fiber.new { 20_000.times { |i| Fiber.yield i } }
puts "fiber: #{Array.new(20_000) { counter.resume }.sum}"

queue = Queue.new
Array.new(4) { Thread.new { 1000.times { |i| queue << i } } }.each(&:join)
puts "threads: #{queue.size}"

puts "child: #{`echo hello`}"
puts "stat: #{File.stat('.').directory?}"

begin
  Timeout.timeout(0.05) { queue.pop while true }
rescue Timeout::Error => e
  puts "timeout: #{e.class}"
end
