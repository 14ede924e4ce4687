// Posts a launch again, with the secret that its login left in the platform's storage.

import { sendStorageRequest } from "./platform-storage.js";

const form = document.forms[0];
const response = await sendStorageRequest(form.dataset, "lti.get_data");
form.browser_secret.value = response?.value ?? "";
form.submit();
