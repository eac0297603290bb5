// Fills in the filter form's time zone, so that its dates mean the viewer's local days.

const zone = document.querySelector("#filters input[name=zone][type=hidden]");

if (zone instanceof HTMLInputElement && !zone.value) {
  zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  // An address with dates but no zone was read as UTC, so ask for it again.
  if (document.querySelector("#filters input[type=date][value]:not([value=''])")) {
    const address = new URL(location.href);
    address.searchParams.set("zone", zone.value);
    location.replace(address);
  }
}
