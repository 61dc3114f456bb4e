// Host names. The JDK's functions call back into the VM, so they cannot be offloaded, and these take their place.

#include <netdb.h>
#include <netinet/in.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <system_error>
#include <vector>

#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/io/descriptors.hpp"
#include "runtime/jdk/io/natives.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/offload.hpp"

namespace heddle::runtime::io {
namespace {

constexpr std::string_view kUnknownHost = "java/net/UnknownHostException";

/// The bits of InetAddressResolver.LookupPolicy.
enum Policy : int32_t { kIpv4 = 1, kIpv6 = 2, kIpv4First = 4, kIpv6First = 8 };

constinit KnownClass inet_address{"java/net/InetAddress"};
constinit KnownField<int32_t> preferred_family{"java/net/InetAddress", "preferIPv6Address"};
constinit KnownMethod new_ipv4{"java/net/Inet4Address", "<init>", "(Ljava/lang/String;[B)V"};
constinit KnownMethod new_ipv6{"java/net/Inet6Address", "<init>", "(Ljava/lang/String;[BI)V"};

struct Address {
  std::vector<uint8_t> bytes;
  uint32_t scope = 0;

  bool is_ipv4() const { return bytes.size() == sizeof(in_addr); }
  bool operator==(const Address& other) const { return bytes == other.bytes; }
};

struct Answer {
  std::vector<Address> addresses;
  std::string error;
};

Address address_of(const addrinfo& entry) {
  if (entry.ai_family == AF_INET) {
    const auto* bytes =
        reinterpret_cast<const uint8_t*>(&reinterpret_cast<const sockaddr_in*>(entry.ai_addr)->sin_addr);
    return {{bytes, bytes + sizeof(in_addr)}};
  }
  const auto* socket = reinterpret_cast<const sockaddr_in6*>(entry.ai_addr);
  return {{std::begin(socket->sin6_addr.s6_addr), std::end(socket->sin6_addr.s6_addr)}, socket->sin6_scope_id};
}

Answer resolve(const std::string& host, int32_t policy) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  if ((policy & kIpv6) == 0) hints.ai_family = AF_INET;
  if ((policy & kIpv4) == 0) hints.ai_family = AF_INET6;
  addrinfo* entries = nullptr;
  const int status = getaddrinfo(host.c_str(), nullptr, &hints, &entries);
  if (status != 0) return {{}, status == EAI_SYSTEM ? std::generic_category().message(errno) : gai_strerror(status)};
  std::vector<Address> addresses;
  for (const addrinfo* entry = entries; entry != nullptr; entry = entry->ai_next) {
    Address address = address_of(*entry);
    if (std::count(addresses.begin(), addresses.end(), address) == 0) addresses.push_back(std::move(address));
  }
  freeaddrinfo(entries);
  std::stable_partition(addresses.begin(), addresses.end(), [policy](const Address& address) {
    return (policy & (address.is_ipv4() ? kIpv4First : kIpv6First)) != 0;
  });
  return {std::move(addresses), {}};
}

Array* look_up(Thread& thread, Handle /*resolver*/, Handle host, int32_t policy) {
  const std::string name = to_utf8(require_non_null(thread, host).get());
  if (name.find('\0') != std::string::npos) throw_new(thread, kUnknownHost, "NUL character not allowed in hostname");
  const Answer answer = threading::offload(thread, [name, policy] { return resolve(name, policy); });
  if (!answer.error.empty()) throw_new(thread, kUnknownHost, "{}: {}", to_modified_utf8(host.get()), answer.error);
  return make_array(thread, inet_address.get(thread), answer.addresses.size(), [&](size_t index) {
    const Address& address = answer.addresses[index];
    const Local bytes(thread, new_byte_array(thread, address.bytes));
    if (address.is_ipv4()) return new_ipv4.construct(thread, host, bytes);
    return new_ipv6.construct(thread, host, bytes, address.scope == 0 ? -1 : static_cast<int32_t>(address.scope));
  });
}

Array* look_up_ipv4(Thread& thread, Handle resolver, Handle host) { return look_up(thread, resolver, host, kIpv4); }

Array* look_up_17(Thread& thread, Handle resolver, Handle host) {
  constexpr std::array<int32_t, 3> kOrders{kIpv4First, kIpv6First, 0};
  const int32_t order = kOrders.at(preferred_family.get(inet_address.get(thread).mirror()));
  return look_up(thread, resolver, host, kIpv4 | kIpv6 | order);
}

Object* name_of(Thread& thread, Handle /*resolver*/, Handle bytes) {
  union {
    sockaddr_in6 ipv6;
    sockaddr_in ipv4;
  } socket{};
  if (require_non_null(thread, bytes).array()->length == sizeof(in6_addr)) {
    socket.ipv6.sin6_family = AF_INET6;
    std::memcpy(&socket.ipv6.sin6_addr, bytes.array()->data<char>(), sizeof(in6_addr));
  } else {
    socket.ipv4.sin_family = AF_INET;
    std::memcpy(&socket.ipv4.sin_addr, bytes.array()->data<char>(), sizeof(in_addr));
  }
  const std::string name = threading::offload(thread, [socket] {
    std::array<char, NI_MAXHOST> text{};
    const auto* address = reinterpret_cast<const sockaddr*>(&socket);
    return std::string(
        getnameinfo(address, sizeof socket, text.data(), text.size(), nullptr, 0, NI_NAMEREQD) == 0 ? text.data() : "");
  });
  if (name.empty()) throw_new(thread, kUnknownHost);
  return new_string(thread, name);
}

}  // namespace

void add_name_natives() {
  add_natives("java/net/Inet4AddressImpl", {native<look_up_ipv4>("lookupAllHostAddr"),
                                            native<name_of>("getHostByAddr"),
                                            {"isReachable0", jni::call_method_bound, 5, false}});
  add_natives("java/net/Inet6AddressImpl", {native<look_up_17>("lookupAllHostAddr"),
                                            native<look_up>("lookupAllHostAddr(Ljava/lang/String;I)"),
                                            native<name_of>("getHostByAddr"),
                                            {"isReachable0", jni::call_method_bound, 7, false}});
}

}  // namespace heddle::runtime::io
