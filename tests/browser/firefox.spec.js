// Playwright drives only its own build of Firefox, so this goes through WebDriver.
import { Builder, By, until } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import { program } from "./programs.js";
import { expect, JUJU, offlineFile, test } from "./support.js";

const PATIENCE = 30_000;

test("Firefox explains a plan on the site and in the offline file", async ({ site }) => {
  test.slow();
  const options = new firefox.Options().setBinary(program("FIREFOX", "firefox"));
  const browser = await new Builder()
    .forBrowser("firefox")
    .setFirefoxOptions(options.addArguments("-headless", "--width=1440", "--height=900"))
    .setFirefoxService(new firefox.ServiceBuilder(program("GECKODRIVER", "geckodriver")))
    .build();
  const find = (selector) => browser.wait(until.elementLocated(By.css(selector)), PATIENCE);
  try {
    for (const url of [site, offlineFile]) {
      await browser.get(url);
      await find("input[type=file]").sendKeys(JUJU);
      const origin = await find("#graph [data-address$=app_replace_trigger]");
      await browser.actions().move({ origin }).click().perform();
      await find("[data-address$=app_replace_trigger][aria-selected=true]");
      expect(await find("#detail .chain").getText()).toContain("grafana_litestream_resource");
    }
  } finally {
    await browser.quit();
  }
});
