"""A platform whose side of the protocol is the library lti1p3platform. This file only gives it routes."""

from flask import Flask, jsonify, redirect, request
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

from tests.web.lti.http_server import HttpServer
from tests.web.lti.mock_platform import INSTRUCTOR, LEARNER, render_post_page

ROLE_BY_USER = {"teacher": INSTRUCTOR, "learner": LEARNER, "absent": LEARNER}


class FlaskRequest(Request):
    def build_metadata(self, request):
        fields = {"get_data": request.args.to_dict(), "form_data": request.form.to_dict()}
        return {
            "method": request.method,
            "headers": request.headers,
            "json": request.get_json(silent=True),
            **fields,
        }


class Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **_):
        return self._registration


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return redirect(url)


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_):
        return render_post_page(launch_data.pop("launch_url"), launch_data)


class Grades(AssignmentsGradesService):
    find_lineitems = find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None

    def update_score(self, line_item_id, score):
        self.scores.append(score)
        return UpdateScoreStatus.SUCCESS


class Members(NamesRoleProvisioningService):
    def get_member_data_page(self, **_):
        members = [
            {"user_id": user, "roles": [role], "name": f"Made-up {user}"}
            for user, role in ROLE_BY_USER.items()
        ]
        return {"content": members, "has_next": False}

    def get_context_by_id(self):
        return Context(id="course", label="AI101", title="Made-up course")


class IndependentPlatform:
    """`activity` is the content item of the last deep linking. `connect_tool` must be called first."""

    def __init__(self):
        key = JWK.generate(kty="RSA", size=2048)
        self.activity, self.scores = None, []
        self._registration = Registration().set_client_id("client").set_deployment_id("1")
        self._registration.set_platform_private_key(key.export_to_pem(True, None).decode())
        self._registration.set_platform_public_key(key.export_to_pem().decode())
        self._configuration = Configuration(registration=self._registration)
        app = Flask(__name__)
        app.get("/jwks")(self._configuration.get_jwks)
        app.get("/course/<user>/<purpose>")(self._get_course_page)
        app.get("/start/<user>/<purpose>")(self._start_login)
        app.get("/auth")(self._send_launch)
        app.post("/token")(self._grant_token)
        app.post("/return")(self._add_activity)
        app.post("/items/1/scores")(self._receive_score)
        app.get("/members")(self._get_members)
        self.server = HttpServer(app)
        self.url = self.server.url
        self._registration.set_iss(self.url)

    def build_entry(self):
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("auth", "token", "jwks")}
        return {"issuer": self.url, "client_id": "client", "deployment_ids": ["1"], **urls}

    def connect_tool(self, tool_url):
        self._registration.set_oidc_login_url(f"{tool_url}lti/login").set_tool_key_set_url(
            f"{tool_url}lti/jwks"
        )
        self._registration.set_launch_url(f"{tool_url}lti/launch").set_deeplink_launch_url(
            f"{tool_url}lti/launch"
        )

    def _get_course_page(self, user, purpose):
        return f'<iframe id="tool" width="1100" height="800" src="/start/{user}/{purpose}"></iframe>'

    def _start_login(self, user, purpose):
        login = Login(FlaskRequest(request), self._configuration)
        login.set_lti_message_hint(purpose)
        return login.initiate_login(user)

    def _send_launch(self):
        launch, user = Launch(FlaskRequest(request), self._configuration), request.args["login_hint"]
        launch.set_user_data(user, [ROLE_BY_USER[user]], f"Made-up {user}")
        launch.set_launch_context_claim("course", context_title="Made-up course", context_label="AI101")
        launch.set_nrps(f"{self.url}/members")
        if request.args["lti_message_hint"] == "select":
            launch.set_dl(f"{self.url}/return")
        else:
            launch.set_resource_link_claim("link")
            launch.set_custom_parameters_claim(self.activity["custom"])
            launch.set_ags(f"{self.url}/items", f"{self.url}/items/1")
        return launch.lti_launch()

    def _grant_token(self):
        return self._configuration.get_access_token(request.form.to_dict())

    def _add_activity(self):
        [self.activity] = self._configuration.validate_deeplinking_resp(request.form.to_dict())
        return "<h1>Added</h1>"

    def _receive_score(self):
        service = Grades(FlaskRequest(request), self._configuration, f"{self.url}/items")
        service.scores = self.scores
        return "", service.handle_resp(service.handle_update_score, line_item_id="1").code

    def _get_members(self):
        service = Members(FlaskRequest(request), self._configuration, f"{self.url}/members")
        response = service.handle_resp(service.handle_get_members)
        return jsonify(response.result), response.code
